#ifndef QUADRATURE_H
#define QUADRATURE_H

/* Integrates f from a to b by Simpson's rule. */
double simpson(double (*f)(double), double a, double b, int panels);

#endif
