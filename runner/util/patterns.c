/* Each pattern is filed under a piece of its text, and tried only on names that hold that piece. */
#include "runner/util/patterns.h"

#include "common/scenario/suppression.h"
#include "common/util/array.h"
#include "runner/util/must.h"

#include <string.h>

#define PIECE_LENGTH 4
#define NO_PIECE hash_mix(0, 0) /* the bucket of the patterns that are too short to have one */

struct pattern {
    const char *text;
    size_t previous; /* in its bucket, plus 1; 0 for none */
    size_t bucket_size;
};

static uint64_t piece_at(const char *text)
{
    return hash_bytes(0, text, PIECE_LENGTH);
}

static size_t bucket_size(const struct patterns *patterns, uint64_t piece)
{
    size_t last = map_get(&patterns->buckets, piece);
    return last ? patterns->items[last - 1].bucket_size : 0;
}

static uint64_t rarest_piece(const struct patterns *patterns, const char *pattern)
{
    const char *end = strchrnul(pattern, '$');
    uint64_t rarest = NO_PIECE;

    for (const char *at = pattern + (*pattern == '^'); end - at >= PIECE_LENGTH; at++)
        if (!memchr(at, '*', PIECE_LENGTH) &&
            (rarest == NO_PIECE ||
             bucket_size(patterns, piece_at(at)) <= bucket_size(patterns, rarest)))
            rarest = piece_at(at);
    return rarest;
}

void patterns_add(struct patterns *patterns, const char *pattern)
{
    must_succeed(array_reserve(&patterns->items, &patterns->room, patterns->count + 1,
                               sizeof *patterns->items));
    uint64_t piece = rarest_piece(patterns, pattern);
    struct pattern item = {pattern, map_get(&patterns->buckets, piece),
                           bucket_size(patterns, piece) + 1};
    patterns->items[patterns->count++] = item;
    must_succeed(map_put(&patterns->buckets, piece, patterns->count));
}

static size_t search_bucket(const struct patterns *patterns, uint64_t piece, const char *name,
                            size_t first)
{
    for (size_t at = map_get(&patterns->buckets, piece); at; at = patterns->items[at - 1].previous)
        if (at - 1 < first && suppression_matches(patterns->items[at - 1].text, name))
            first = at - 1;
    return first;
}

size_t patterns_find(struct patterns *patterns, const char *name)
{
    if (!patterns->count)
        return SIZE_MAX;
    size_t length = strlen(name);
    uint64_t key = hash_bytes(0, name, length);
    size_t first = map_get(&patterns->answers, key) - 1;

    if (first == SIZE_MAX) {
        first = search_bucket(patterns, NO_PIECE, name, patterns->count);
        for (size_t i = 0; i + PIECE_LENGTH <= length; i++)
            first = search_bucket(patterns, piece_at(name + i), name, first);
        must_succeed(map_put(&patterns->answers, key, first + 1));
    }
    return first < patterns->count ? first : SIZE_MAX;
}
