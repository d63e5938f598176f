/* Fat binaries: one program, compiled for several cards, as machine code or PTX and maybe
 * compressed. */
#include "fakecuda/image/formats.h"

#include <lz4.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum { KIND_PTX = 1, KIND_CUBIN = 2 };
enum { PACKED_LZ4 = 0x2000, PACKED_ZSTD = 0x8000 };

#define LARGEST_UNPACKED ((uint64_t)1 << 30)

struct fat_header {
    char magic[8];
    uint64_t size; /* of the members */
};

struct member {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t size;
    uint32_t packed_size, unknown, code_version, architecture, name_offset, name_size;
    uint64_t flags, reserved, unpacked_size;
};

/* The best member has the highest rank, and one that cannot run has 0. Machine code beats PTX,
 * since it has each kernel's resource usage. */
static uint64_t rank(const struct member *member, struct image_target target)
{
    int architecture = (int)(member->architecture & 0xffff);
    bool fits = member->kind == KIND_CUBIN ? cubin_fits(architecture, target)
                                           : architecture <= target.architecture;

    if ((member->kind != KIND_CUBIN && member->kind != KIND_PTX) || !(fits || target.takes_any))
        return 0;
    return (uint64_t)fits << 17 | (uint64_t)(member->kind == KIND_CUBIN) << 16 |
           (uint64_t)architecture;
}

static bool unpack(const struct member *member, const char *packed, char *unpacked)
{
    if (member->flags & PACKED_LZ4)
        return LZ4_decompress_safe(packed, unpacked, (int)member->packed_size,
                                   (int)member->unpacked_size) == (int)member->unpacked_size;
    return ZSTD_decompress(unpacked, member->unpacked_size, packed, member->packed_size) ==
           member->unpacked_size;
}

struct choice {
    struct member member;
    const char *code;
    char *copy; /* unpacked, with a 0 after it */
    size_t size;
};

static int extract(struct choice *choice, struct problem *problem)
{
    const struct member *member = &choice->member;
    bool is_packed = member->flags & (PACKED_LZ4 | PACKED_ZSTD);

    choice->size = is_packed ? member->unpacked_size : member->size;
    if (choice->size > LARGEST_UNPACKED)
        return IMAGE_ERROR(CUDA_ERROR_INVALID_IMAGE, problem,
                           "a member of the fat binary is larger than 1 GiB when unpacked");
    if (!is_packed || member->packed_size <= member->size)
        choice->copy = calloc(choice->size + 1, 1);
    if (choice->copy && !is_packed)
        memcpy(choice->copy, choice->code, choice->size);
    else if (!choice->copy || !unpack(member, choice->code, choice->copy))
        return IMAGE_ERROR(CUDA_ERROR_INVALID_IMAGE, problem, "the fat binary cannot be unpacked");
    return 0;
}

static int add_choices(struct image *image, struct choice *best, struct choice *ptx,
                       struct image_target target, struct problem *problem)
{
    bool has_both = target.wants_ptx && ptx->code && ptx->code != best->code;
    int error = extract(best, problem);

    if (!error && has_both && !(error = extract(ptx, problem)))
        error = cubin_add_with_ptx(image, best->copy, best->size, ptx->copy, target, problem);
    else if (!error)
        error = best->member.kind == KIND_CUBIN
                    ? cubin_add(image, best->copy, best->size, target, problem)
                    : ptx_add(image, best->copy, strlen(best->copy), target, problem);
    free(best->copy);
    free(ptx->copy);
    return error;
}

/* 0 if it is cut short. */
static size_t fat_length(const char *data, size_t size)
{
    struct fat_header header;

    if (size < sizeof header)
        return 0;
    memcpy(&header, data, sizeof header);
    return header.size <= size - sizeof header ? sizeof header + header.size : 0;
}

int fat_add(struct image *image, const char *data, size_t size, struct image_target target,
            struct problem *problem)
{
    size_t length = fat_length(data, size), at = sizeof(struct fat_header);
    struct choice best = {0}, ptx = {0};
    /* Where machine code fits, even PTX for a later card can stand in for it. */
    struct image_target any = {target.architecture, .takes_any = true};
    struct member member;

    for (; at < length && length - at >= sizeof member; at += member.header_size + member.size) {
        memcpy(&member, data + at, sizeof member);
        if (member.header_size < sizeof member ||
            saturating_add(member.header_size, member.size) > length - at)
            break;
        if (rank(&member, target) > rank(&best.member, target))
            best = (struct choice){member, data + at + member.header_size};
        if (member.kind == KIND_PTX && rank(&member, any) > rank(&ptx.member, any))
            ptx = (struct choice){member, data + at + member.header_size};
    }
    if (at != length)
        return IMAGE_ERROR(CUDA_ERROR_INVALID_IMAGE, problem, "the fat binary is damaged");
    if (!best.code)
        return IMAGE_ERROR(CUDA_ERROR_NO_BINARY_FOR_GPU, problem,
                           "the fat binary has no code for sm_%d", target.architecture);
    return add_choices(image, &best, &ptx, target, problem);
}

size_t image_next_fat_binary(const char **data, size_t *size)
{
    const char *found = memmem(*data, *size, FAT_MAGIC, sizeof FAT_MAGIC - 1);

    if (!found)
        return 0;
    *size -= (size_t)(found - *data);
    *data = found;
    return fat_length(found, *size);
}
