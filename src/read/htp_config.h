/* The chip that an HTP backend configuration file names. */
#ifndef QL_READ_HTP_CONFIG_H
#define QL_READ_HTP_CONFIG_H

#include <stdbool.h>
#include <stdint.h>

#include <qnnlint/common.h>

/* One of them may be 0. */
struct ql_configured_chip {
    uint32_t soc_model;
    uint32_t arch;
};

/* The file with `devices`, or the one with `backend_extensions` that points to it. */
bool ql_htp_config_read(const char *path, struct ql_configured_chip *chip,
                        struct qnnlint_error *error);

#endif
