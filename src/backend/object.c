#include "backend/object.h"

#include <pthread.h>
#include <stdlib.h>

LIST_HEAD(objects, ql_object);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct objects published[QL_OBJECT_KIND_COUNT];
static uintptr_t handles_given;

void *
ql_object_new(size_t size, void *owner, void (*clear)(void *object))
{
    struct ql_object *object = calloc(1, size);

    if (object) {
        object->owner = ql_object_retain(owner);
        object->clear = clear;
        atomic_init(&object->users, 1);
    }
    return object;
}

qnn_handle
ql_object_publish(void *whole, enum ql_object_kind kind)
{
    struct ql_object *object = ql_object_retain(whole);
    /* Scattered by address, so that two of our libraries in one process do not share numbers. */
    uintptr_t first = (uintptr_t)&lock * 0x9E3779B97F4A7C15U;

    pthread_mutex_lock(&lock);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a handle is never dereferenced */
    object->handle = (qnn_handle)((first + 2 * handles_given++) | 1);
    LIST_INSERT_HEAD(&published[kind], object, link);
    pthread_mutex_unlock(&lock);
    return object->handle;
}

static struct ql_object *
look_up(qnn_handle handle, enum ql_object_kind kind)
{
    struct ql_object *object = LIST_FIRST(&published[kind]);

    while (object && object->handle != handle)
        object = LIST_NEXT(object, link);
    return object;
}

void *
ql_object_find(qnn_handle handle, enum ql_object_kind kind)
{
    pthread_mutex_lock(&lock);
    void *object = ql_object_retain(look_up(handle, kind));
    pthread_mutex_unlock(&lock);
    return object;
}

void *
ql_object_retain(void *whole)
{
    struct ql_object *object = whole;

    if (object)
        atomic_fetch_add(&object->users, 1);
    return object;
}

void
ql_object_release(void *whole)
{
    struct ql_object *object = whole;

    while (object && atomic_fetch_sub(&object->users, 1) == 1) {
        struct ql_object *owner = object->owner;

        if (object->clear)
            object->clear(object);
        free(object);
        object = owner;
    }
}

static bool
descends_from(const struct ql_object *object, const struct ql_object *ancestor)
{
    while (object && object != ancestor)
        object = object->owner;
    return object != NULL;
}

bool
ql_object_retire(qnn_handle handle, enum ql_object_kind kind)
{
    struct objects retired = {0};
    struct ql_object *next;

    pthread_mutex_lock(&lock);
    const struct ql_object *root = look_up(handle, kind);
    bool found = root != NULL;
    for (; found && kind < QL_OBJECT_KIND_COUNT; kind++) {
        for (struct ql_object *object = LIST_FIRST(&published[kind]); object; object = next) {
            next = LIST_NEXT(object, link);
            if (descends_from(object, root)) {
                LIST_REMOVE(object, link);
                LIST_INSERT_HEAD(&retired, object, link);
            }
        }
    }
    pthread_mutex_unlock(&lock);

    /* Outside the lock: clearing an object may retire others, or call into an op package. */
    for (struct ql_object *object = LIST_FIRST(&retired); object; object = next) {
        next = LIST_NEXT(object, link);
        ql_object_release(object);
    }
    return found;
}
