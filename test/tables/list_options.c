// Prints the rows of the option table, so that a test can find those that have none.
#include "driver/option_values.h"

#include <stdio.h>

int main(void) {
    for (const OptionRow *row = OPTION_TABLE; row->help; row++) {
        const char *kind = row->apply == ignore_option   ? "ignored"
                           : row->apply == refuse_option ? "refused"
                           : row->apply == add_spelling  ? "options"
                                                         : "option";
        if (row->spellings)
            printf("%s\t%s\t%s\n", kind, row->spellings, row->values ? row->values : "");
    }
    return 0;
}
