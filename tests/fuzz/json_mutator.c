/* Changes values instead of bytes, so that most inputs get past the parser to what lies behind. */
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

#define PICK(items, seed) (items)[below(sizeof(items) / sizeof *(items), seed)]

/* A value and where it stands: under a key of an object, or at an index of an array. */
struct place {
    json_t *parent;
    json_t *value;
    const char *key;
    size_t index;
};

struct draw {
    unsigned *seed;
    const char *key; /* NULL: any place may be drawn */
    size_t seen;
    struct place chosen;
};

static size_t
below(size_t bound, unsigned *seed)
{
    return (size_t)rand_r(seed) % bound;
}

static void
draw_within(struct draw *draw, struct place place)
{
    struct place child = {.parent = place.value};
    bool fits = !draw->key || (place.key && strcmp(place.key, draw->key) == 0);

    if (place.parent && fits && below(++draw->seen, draw->seed) == 0)
        draw->chosen = place;
    json_array_foreach (place.value, child.index, child.value)
        draw_within(draw, child);
    json_object_foreach (place.value, child.key, child.value)
        draw_within(draw, child);
}

static struct place
draw_place(json_t *root, const char *key, unsigned *seed)
{
    struct draw draw = {.seed = seed, .key = key};

    draw_within(&draw, (struct place){.value = root});
    return draw.chosen;
}

static json_t *
edge_number(unsigned *seed)
{
    static const json_int_t integers[] = {
        0,     1,      2,         3,         4,          5,          8,        16,
        32,    33,     -1,        -2,        -128,       255,        256,      65535,
        65536, -32768, INT32_MAX, INT32_MIN, 0x80000000, UINT32_MAX, 1LL << 32};
    static const double reals[] = {0.0, 0.5, -0.5, 1e-45, 1e-8, 1e10, -1e10, 3e38, 1e300};

    return below(5, seed) ? json_integer(PICK(integers, seed)) : json_real(PICK(reals, seed));
}

static json_t *
datatype_code(unsigned *seed)
{
    static const json_int_t widths[] = {0x04, 0x08, 0x16, 0x32, 0x64};

    return json_integer((json_int_t)below(6, seed) << 8 | PICK(widths, seed));
}

static json_t *
changed_string(const json_t *string)
{
    char text[256];

    snprintf(text, sizeof text, "%s", json_string_value(string));
    return json_stringn(text, LLVMFuzzerMutate((uint8_t *)text, strlen(text), sizeof text));
}

/* NULL when the change gave no valid value. */
static json_t *
another_value(json_t *root, struct place place, unsigned *seed)
{
    if (below(4, seed) == 0)
        return json_deep_copy(draw_place(root, below(4, seed) ? place.key : NULL, seed).value);
    if (json_is_string(place.value))
        return changed_string(place.value);
    if (place.key && strcmp(place.key, "data_type") == 0)
        return datatype_code(seed);
    if (json_is_boolean(place.value))
        return json_boolean(json_is_false(place.value));
    return edge_number(seed);
}

/* Sizes must agree between tensors, so one size changes wherever it stands in an array. */
static void
renumber(json_t *value, const json_t *from, json_t *to)
{
    const char *key;
    size_t index;
    json_t *child;

    json_array_foreach (value, index, child) {
        if (json_equal(child, from))
            json_array_set(value, index, to);
        else
            renumber(child, from, to);
    }
    json_object_foreach (value, key, child)
        renumber(child, from, to);
}

static void
change(json_t *root, struct place place, unsigned *seed)
{
    size_t choice = below(10, seed);

    if (choice == 0 && place.key) {
        json_object_del(place.parent, place.key);
    } else if (choice == 0) {
        json_array_remove(place.parent, place.index);
    } else if (choice == 1 && !place.key) {
        json_array_insert_new(place.parent, place.index, json_deep_copy(place.value));
    } else if (choice <= 3 && !place.key && json_is_integer(place.value)) {
        json_t *from = json_incref(place.value), *to = json_integer((json_int_t)below(9, seed));

        renumber(root, from, to);
        json_decref(from);
        json_decref(to);
    } else if (place.key) {
        json_object_set_new(place.parent, place.key, another_value(root, place, seed));
    } else {
        json_array_set_new(place.parent, place.index, another_value(root, place, seed));
    }
}

size_t
LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    json_t *root = below(4, &seed) ? json_loadb((const char *)data, size, 0, NULL) : NULL;
    struct place place = draw_place(root, NULL, &seed);
    size_t length = 0;

    if (place.value) {
        change(root, place, &seed);
        length = json_dumpb(root, NULL, 0, JSON_COMPACT);
    }
    size = length && length <= most ? json_dumpb(root, (char *)data, most, JSON_COMPACT)
                                    : LLVMFuzzerMutate(data, size, most);
    json_decref(root);
    return size;
}
