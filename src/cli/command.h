/* What a subcommand is, and how it reads its options. */
#ifndef QL_CLI_COMMAND_H
#define QL_CLI_COMMAND_H

#include <getopt.h>

enum ql_exit {
    QL_EXIT_PASSED,
    QL_EXIT_FAILED, /* the gate failed, or the run was refused */
    QL_EXIT_USAGE,  /* bad usage, or input that cannot be read */
};

struct ql_command {
    const char *name;
    const char *summary; /* its line in `qnnlint --help` */
    const char *help;    /* all of `qnnlint NAME --help` */
    /* Ends with {0}; main() serves --help. A `val` that is a letter is also the short option. */
    const struct option *options;
    /* argv[0] is the command's name. Returns the exit status. */
    int (*run)(const struct ql_command *command, int argc, char **argv);
};

enum {
    QL_OPTION_END = -1,        /* the operands are now argv[optind] to argv[argc - 1] */
    QL_OPTION_BAD = '?',       /* already reported: return QL_EXIT_USAGE */
    QL_OPTION_LONG_ONLY = 256, /* the first `val` for options with no letter */
};

/* The `val` of the next option, with its value in optarg. Options and operands may be mixed. */
int ql_next_option(const struct ql_command *command, int argc, char **argv);

/* The position of `typed` in `choices`, which end with NULL, in any case; or -1, once reported. */
int ql_choose(const char *what, const char *typed, const char *const *choices);

/* Reports the problem and points to the command's help. Returns QL_EXIT_USAGE. */
int ql_usage_error(const struct ql_command *command, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
