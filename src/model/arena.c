#include "model/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    ALIGNMENT = 8,
    FIRST_BLOCK_BYTES = 4096,
    LARGEST_SHARED_BLOCK_BYTES = 1 << 20,
};

struct ql_arena_block {
    struct ql_arena_block *older;
    size_t used;
    size_t capacity;
    _Alignas(ALIGNMENT) unsigned char bytes[];
};

static struct ql_arena_block *
add_block(struct ql_arena *arena, size_t least)
{
    size_t capacity = arena->newest ? 2 * arena->newest->capacity : FIRST_BLOCK_BYTES;

    if (capacity > LARGEST_SHARED_BLOCK_BYTES)
        capacity = LARGEST_SHARED_BLOCK_BYTES;
    if (capacity < least)
        capacity = least;

    struct ql_arena_block *block = calloc(1, sizeof *block + capacity);
    if (block) {
        block->older = arena->newest;
        block->capacity = capacity;
        arena->newest = block;
    }
    return block;
}

void *
ql_arena_alloc(struct ql_arena *arena, size_t count, size_t size)
{
    size_t bytes;

    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
        return NULL;
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;

    struct ql_arena_block *block = arena->newest;
    if (!block || block->capacity - block->used < bytes)
        block = add_block(arena, bytes);
    if (!block)
        return NULL;
    block->used += bytes;
    return block->bytes + block->used - bytes;
}

void *
ql_arena_copy(struct ql_arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = ql_arena_alloc(arena, count, size);

    if (copy && count)
        memcpy(copy, items, count * size);
    return copy;
}

char *
ql_arena_string(struct ql_arena *arena, const char *string)
{
    return ql_arena_copy(arena, string, strlen(string) + 1, 1);
}

void
ql_arena_free(struct ql_arena *arena)
{
    while (arena->newest) {
        struct ql_arena_block *older = arena->newest->older;

        free(arena->newest);
        arena->newest = older;
    }
}
