#include "tracker/hooks.h"

struct hooks hooks;
