#include "quadrature.h"

double simpson(double (*f)(double), double a, double b, int panels) {
  double width = (b - a) / panels;
  double sum = 0;
  for (int i = 0; i < panels; i++) {
    double left = a + i * width;
    sum += f(left) + 4 * f(left + width / 2) + f(left + width);
  }
  return sum * width / 6;
}
