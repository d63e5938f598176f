/* Numbers the symbols of the *.def table that TABLE names. libdecoygpu.so exports an array of each
 * library's entry points in this order, and whatever has NVIDIA's names jumps through it. */
#pragma once

#define SYMBOL_NUMBER(symbol, version) NUMBER_OF_##symbol##_##version

enum {
#define ENTRY_POINT(call, symbol, version, ...) SYMBOL_NUMBER(symbol, version),
#include TABLE
    SYMBOL_COUNT
};

/* Cast to the symbol's own type before it is called. */
typedef void (*any_entry_point)(void);
