#include <stdio.h>

void about(void) { printf("heat, built for %s from %s\n", BACKEND, __FILE__); }
