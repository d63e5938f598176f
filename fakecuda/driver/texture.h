/* Texture and surface objects. They are checked, accounted and described; no kernel reads them. */
#pragma once

#include "fakecuda/driver/array.h"

struct texture;

int cu_texture_create(struct texture **result, const struct resource *resource,
                      const struct sampling *sampling, const struct resource_view *view);
int cu_surface_create(struct texture **result, const struct resource *resource);
int cu_texture_resource(struct resource *resource, struct texture *texture);
int cu_texture_sampling(struct sampling *sampling, struct texture *texture);
int cu_surface_resource(struct resource *resource, struct texture *surface);
