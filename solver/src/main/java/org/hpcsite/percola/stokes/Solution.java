package org.hpcsite.percola.stokes;

import java.util.List;

/**
 * The outcome on one grid.
 *
 * @param flux the mean velocity along x, y and z, which along the flow is the permeability
 * @param mobility the sum of the squared velocities over the energy that the flow loses: the square
 *     of a length that is typical of the pores which hold the flow back
 */
record Solution(
    List<Double> flux,
    int iterations,
    double porosity,
    double connectedPorosity,
    double divergence,
    double mobility,
    Timing timing,
    FlowField field) {}
