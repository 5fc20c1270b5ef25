#include <string.h>

#include "fuzz.h"
#include "read/htp_config.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ql_configured_chip chip;
    struct qnnlint_error error;

    /* A configuration may name another file, and a made-up path must lead nowhere. */
    if (memchr(data, '/', size) || memchr(data, '\\', size))
        return 0;

    struct memory_file file = memory_file_of(data, size);
    if (ql_htp_config_read(file.path, &chip, &error))
        REQUIRE(chip.soc_model || chip.arch);
    close(file.descriptor);
    return 0;
}
