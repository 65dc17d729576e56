package org.hpcsite.percola.stokes;

import java.util.List;

/**
 * The outcome on one grid.
 *
 * @param flux the mean velocity along x, y and z, which along the flow is the permeability
 */
record Solution(
    List<Double> flux,
    int iterations,
    double porosity,
    double connectedPorosity,
    double divergence,
    Timing timing,
    FlowField field) {}
