// A helper gets null where a flag says that the pointer is not used. Inlining leaves accesses through null.
// LAUNCH: --global 1 --local 1 --arg flags=0,1 --arg table=10,20,30 --arg out=zeros:3 --print out
// EXPECT: 7 27 47

typedef struct {
    int values[3];
} Triple;

int add_entry(int sum, int has_table, global const int *table) {
    return has_table ? sum + table[has_table] : sum;
}

void copy_table(int has_table, Triple *copy, global const int *table) {
    if (has_table)
        *copy = *(global const Triple *)table;
}

void count(int has_counter, int *counter, local int *shared_counter) {
    if (has_counter)
        *counter += atomic_inc(shared_counter);
}

kernel void optional(global const int *flags, global const int *table, global int *out) {
    int no = flags[0], yes = flags[1];
    out[0] = add_entry(7, no, 0);
    out[1] = add_entry(out[0], yes, table);
    copy_table(no, 0, table);
    count(no, 0, 0);
    out[2] = add_entry(add_entry(out[1], no, 0), yes, table);
}
