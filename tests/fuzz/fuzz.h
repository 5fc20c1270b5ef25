/* What the fuzz targets share. */
#ifndef QL_TESTS_FUZZ_H
#define QL_TESTS_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Unlike assert, it is never compiled out. */
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

/* For readers that take a path. Close the descriptor afterwards. */
struct memory_file {
    int descriptor;
    char path[32];
};

static inline struct memory_file
memory_file_of(const uint8_t *data, size_t size)
{
    struct memory_file file = {.descriptor = memfd_create("input", 0)};

    REQUIRE(file.descriptor >= 0 && write(file.descriptor, data, size) == (ssize_t)size);
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

#endif
