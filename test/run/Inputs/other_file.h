typedef struct Pair {
    int a, b;
} Pair;
extern constant int TABLE[];
int sum_of(Pair pair);
int doubled(int x);
