// Prints the option table as the options page, the man page, or a completion script for bash.
#include "driver/option_table.h"

#include <stdio.h>
#include <string.h>

static const struct {
    Scope scope;
    const char *name, *usage;
} COMMANDS[] = {
    {IN_COMPILE, "compile", "INPUT -t " TARGET_NAMES("|") " [OPTIONS] [-o OUT]"},
    {IN_DXC, "dxc", "[OPTIONS] INPUT"},
    {IN_RUN, "run",
     "INPUT [OPTIONS] [--on cpu|vulkan|opencl|all] (--job FILE | --global X[,Y,Z] --arg NAME=VALUE...)"},
    {IN_BUILD, "build", "MANIFEST -t TARGET[,TARGET...] -o FOLDER [OPTIONS]"},
};

// `special` characters get a backslash.
static void print_escaped(const char *text, const char *special) {
    for (; *text; text++)
        printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
}

static void print_spellings(const OptionRow *row, const char *special) {
    print_escaped(row->spellings, special);
    if (row->values && row->spellings[strlen(row->spellings) - 1] != '=')
        putchar(' ');
    print_escaped(row->values ? row->values : "", special);
}

static void print_scopes(const OptionRow *row) {
    const char *separator = "";
    if (row->scopes == (IN_LIBRARY | IN_COMPILE | IN_DXC | IN_RUN | IN_BUILD)) {
        fputs("all", stdout);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (row->scopes & COMMANDS[i].scope) {
            printf("%s%s", separator, COMMANDS[i].name);
            separator = ", ";
        }
    }
    fputs(row->scopes & IN_LIBRARY ? ", library" : "", stdout);
}

static void print_markdown(void) {
    puts("# Options\n\nOne table serves the subcommands, the library, `--help` and this page, which "
         "`kiln-manual markdown` prints.\n"
         "A value may be joined or separate, and `@FILE` stands for the words in that file. Every option of "
         "dxc\n"
         "is here: supported, without effect, or refused.");
    for (const OptionRow *row = OPTION_TABLE; row->help; row++) {
        if (!row->spellings) {
            printf("\n## %s\n\n| Option | Meaning | In |\n|---|---|---|\n", row->help);
            continue;
        }
        fputs("| `", stdout);
        print_spellings(row, "|");
        fputs("` | ", stdout);
        print_escaped(row->help, "|$*");
        fputs(" | ", stdout);
        print_scopes(row);
        puts(" |");
    }
}

static void print_man_page(void) {
    puts(".TH KILN 1 \"\" \"Kiln " KILN_VERSION
         "\"\n.SH NAME\nkiln, kiln-dxc \\- shader and kernel cross-compiler\n.SH SYNOPSIS");
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        printf(".B kiln %s\n", COMMANDS[i].name);
        print_escaped(COMMANDS[i].usage, "-");
        puts("\n.br");
    }
    puts(".B kiln inspect\nFILE [\\-\\-json] [\\-\\-disassemble]\n.SH DESCRIPTION\n"
         "Kiln compiles HLSL, OpenCL C, DXIL and LLVM IR to DXIL, SPIR-V, AMDGPU or CPU code, and runs the "
         "result.\n"
         ".B kiln-dxc\nis the same as\n.BR \"kiln dxc\" ,\nwhich takes dxc's command line.\n.SH OPTIONS");
    for (const OptionRow *row = OPTION_TABLE; row->help; row++) {
        fputs(row->spellings ? ".TP\n.B " : ".SS ", stdout);
        if (row->spellings) {
            print_spellings(row, "-");
            putchar('\n');
        }
        print_escaped(row->help, "-");
        putchar('\n');
    }
    puts(".SH EXIT STATUS\n0 done, 1 bad input or a failed check, 2 bad usage, 3 a fault of Kiln's own.");
}

static void print_completion(void) {
    puts("_kiln() {\n  local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} choices=\n  [[ $1 == "
         "*kiln-dxc ]] && command=dxc\n"
         "  if [[ $COMP_CWORD == 1 && $1 != *kiln-dxc ]]; then choices='compile dxc run build inspect "
         "worker'");
    puts("  elif [[ $3 == -t || $3 == --target ]]; then choices='" TARGET_NAMES(" ") "'");
    puts("  elif [[ $3 == --on ]]; then choices='cpu vulkan opencl all'\n  elif [[ $word == -* ]]; then\n"
         "    case $command in");
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        printf("      %s) choices='", COMMANDS[i].name);
        for (const OptionRow *row = OPTION_TABLE; row->help; row++)
            if (row->scopes & COMMANDS[i].scope && is_offered(row))
                printf("%s ", row->spellings);
        puts("' ;;");
    }
    puts("      inspect) choices='--json --disassemble' ;;\n    esac\n  fi\n"
         "  mapfile -t COMPREPLY < <(set -f; compgen -W \"$choices\" -- \"$word\")\n}\ncomplete -o default "
         "-F _kiln kiln kiln-dxc");
}

int main(int argc, char **argv) {
    const char *form = argc == 2 ? argv[1] : "";
    if (strcmp(form, "markdown") == 0)
        print_markdown();
    else if (strcmp(form, "man") == 0)
        print_man_page();
    else if (strcmp(form, "bash") == 0)
        print_completion();
    else
        return fputs("usage: kiln-manual markdown|man|bash\n", stderr), 2;
    return 0;
}
