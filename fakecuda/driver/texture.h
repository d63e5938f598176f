/* Texture and surface objects. They are checked, accounted and described; no kernel reads them. */
#pragma once

#include "fakecuda/driver/array.h"

struct texture;
