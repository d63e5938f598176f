/* Turns the parameters of a row in a *.def table into the lists that C needs. They come as
 * (role, type, name, its address, the type that a trace shows)(...)..., so that a call may have any
 * number of them. */
#pragma once

#define PARAMETER_DECLARATIONS(row) WITHOUT_FIRST(END_LIST(DECLARE_ODD row))
#define PARAMETER_NAMES(row) WITHOUT_FIRST(END_LIST(NAME_ODD row))
#define PARAMETER_ADDRESSES(row) WITHOUT_FIRST(END_LIST(ADDRESS_ODD row))

/* Applies DESCRIBE_PARAMETER(role, shown type, name), which the includer defines. */
#define PARAMETER_DESCRIPTIONS(row) END_LIST(DESCRIBE_ODD row)

/* A macro cannot expand to itself, so two take turns. The one that is left over at the end gets
 * _END pasted on, and vanishes. */
#define END_LIST(...) PASTE_END(__VA_ARGS__)
#define PASTE_END(...) __VA_ARGS__##_END
#define WITHOUT_FIRST(...) DROP_FIRST(__VA_ARGS__)
#define DROP_FIRST(first, ...) __VA_ARGS__

#define DECLARE_ODD(role, type, name, at, shown) , type name DECLARE_EVEN
#define DECLARE_EVEN(role, type, name, at, shown) , type name DECLARE_ODD
#define DECLARE_ODD_END
#define DECLARE_EVEN_END

#define NAME_ODD(role, type, name, at, shown) , name NAME_EVEN
#define NAME_EVEN(role, type, name, at, shown) , name NAME_ODD
#define NAME_ODD_END
#define NAME_EVEN_END

#define ADDRESS_ODD(role, type, name, at, shown) , at ADDRESS_EVEN
#define ADDRESS_EVEN(role, type, name, at, shown) , at ADDRESS_ODD
#define ADDRESS_ODD_END
#define ADDRESS_EVEN_END

#define DESCRIBE_ODD(role, type, name, at, shown) \
    DESCRIBE_PARAMETER(role, shown, name) DESCRIBE_EVEN
#define DESCRIBE_EVEN(role, type, name, at, shown) \
    DESCRIBE_PARAMETER(role, shown, name) DESCRIBE_ODD
#define DESCRIBE_ODD_END
#define DESCRIBE_EVEN_END
