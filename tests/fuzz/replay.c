/* Gives a fuzz target each file of a folder, so that any compiler can replay the corpus. */
#include <glob.h>
#include <sys/stat.h>

#include "fuzz.h"

static void
replay(const char *path)
{
    FILE *file = fopen(path, "rb");
    struct stat status;

    REQUIRE(file && fstat(fileno(file), &status) == 0);

    size_t size = (size_t)status.st_size;
    uint8_t *data = malloc(size);
    REQUIRE(data && fread(data, 1, size, file) == size);
    fclose(file);
    fprintf(stderr, "%s\n", path);
    LLVMFuzzerTestOneInput(data, size);
    free(data);
}

int
main(int argc, char **argv)
{
    glob_t found;

    REQUIRE(argc == 2 && chdir(argv[1]) == 0 && glob("*", 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        replay(found.gl_pathv[i]);
    globfree(&found);
    return 0;
}
