#include "runner/util/members.h"

#define NAME(name) #name,

const char *member_name(struct member member)
{
    static const char *const names[] = {REPORT_MEMBERS(NAME) EXTRA_MEMBERS(NAME)};

    return names[member.id];
}
