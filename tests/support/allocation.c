#include "support/allocation.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <check.h>
#include <jansson.h>

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void __real_free(void *memory);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t size);
void *__wrap_reallocarray(void *memory, size_t count, size_t size);
char *__wrap_strdup(const char *string);
void __wrap_free(void *memory);

static struct {
    bool watching;
    size_t made;
    size_t failing; /* counted from 1 */
    bool jansson_failed;
    size_t live_count;
    void *live[1 << 16];
} heap;

static bool
refuses(void)
{
    if (!heap.watching || ++heap.made != heap.failing)
        return false;
    errno = ENOMEM;
    return true;
}

static void *
remember(void *memory)
{
    if (heap.watching && memory) {
        if (heap.live_count == sizeof heap.live / sizeof *heap.live)
            abort();
        heap.live[heap.live_count++] = memory;
    }
    return memory;
}

/* Memory from inside libc was never remembered. */
static void
forget(const void *memory)
{
    for (size_t i = heap.live_count; memory && i-- > 0;) {
        if (heap.live[i] == memory) {
            heap.live[i] = heap.live[--heap.live_count];
            return;
        }
    }
}

void *
__wrap_malloc(size_t size)
{
    return refuses() ? NULL : remember(__real_malloc(size));
}

void *
__wrap_calloc(size_t count, size_t size)
{
    return refuses() ? NULL : remember(__real_calloc(count, size));
}

void *
__wrap_realloc(void *memory, size_t size)
{
    if (refuses())
        return NULL;
    forget(memory);
    return remember(__real_realloc(memory, size));
}

void *
__wrap_reallocarray(void *memory, size_t count, size_t size)
{
    size_t bytes;

    return __builtin_mul_overflow(count, size, &bytes) ? NULL : __wrap_realloc(memory, bytes);
}

char *
__wrap_strdup(const char *string)
{
    char *copy = __wrap_malloc(strlen(string) + 1);

    return copy ? strcpy(copy, string) : NULL;
}

void
__wrap_free(void *memory)
{
    forget(memory);
    __real_free(memory);
}

/* jansson's lexer ignores one failure and is only safe if its next allocation fails too. */
static void *
jansson_malloc(size_t size)
{
    void *memory = heap.jansson_failed ? NULL : __wrap_malloc(size);

    heap.jansson_failed = !memory;
    if (!memory)
        errno = ENOMEM;
    return memory;
}

size_t
assert_survives_each_allocation(bool (*attempt)(void *context, struct qnnlint_error *error),
                                void *context)
{
    json_set_alloc_funcs(jansson_malloc, __wrap_free);
    for (heap.failing = 1;; heap.failing++) {
        struct qnnlint_error error = {0};

        heap.made = 0;
        heap.watching = true;
        bool ok = attempt(context, &error);
        heap.watching = heap.jansson_failed = false;

        ck_assert_msg(!heap.live_count, "%zu blocks leak when allocation %zu fails",
                      heap.live_count, heap.failing);
        if (heap.made < heap.failing) {
            ck_assert_msg(ok, "it fails with enough memory: %s", error.message);
            return heap.made;
        }
        ck_assert_msg(!ok, "the failure of allocation %zu is ignored", heap.failing);
        ck_assert_msg(error.status == QNNLINT_ERROR_MEMORY, "allocation %zu fails as: %s",
                      heap.failing, error.message);
    }
}
