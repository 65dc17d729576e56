package org.hpcsite.percola.cli;

import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.hpcsite.percola.stokes.Result;

/** Prints a report for people. */
final class TextReport {
  private TextReport() {}

  static void print(Report report, Console console) {
    Result summary = report.summary();
    Report.Run run = report.run();
    console.line(
        "grid %s, backend %s, ranks %d, threads %d, rank 0's block %s",
        report.sample().size(), run.backend(), run.ranks(), run.threads(), run.block());
    Report.Sample sample = report.sample();
    sample
        .walls()
        .ifPresent(
            walls ->
                console.line(
                    "boundary %s, walls %s", Report.word(sample.boundary()), Report.word(walls)));
    console.line("porosity %.4f, connected %s", summary.porosity(), connected(report.results()));
    for (Result result : report.results()) {
      print(result, sample, console);
    }
    if (report.results().size() > 1) {
      printTensor(report.results(), "cells^2", k -> k, console);
      sample
          .voxelSize()
          .ifPresent(voxel -> printTensor(report.results(), "mD", voxel::millidarcy, console));
    }
    console.line(
        "set-up %.2f s, solve %.2f s, %.2f ms an iteration",
        summary.timing().setUpSeconds(),
        summary.timing().solveSeconds(),
        1e3 * summary.timing().slowestIteration());
    for (String warning : summary.warnings()) {
      console.err().println("warning: " + warning);
    }
  }

  private static String connected(List<Result> results) {
    Function<Result, String> share =
        result -> String.format(Locale.ROOT, "%.4f", result.connectedPorosity());
    if (results.stream().map(share).distinct().count() == 1) {
      return share.apply(results.get(0));
    }
    return results.stream()
        .map(result -> share.apply(result) + " along " + result.axis())
        .collect(Collectors.joining(", "));
  }

  private static void print(Result result, Report.Sample sample, Console console) {
    console.line("k = %.7g cells^2 along %s", result.k(), result.axis());
    sample
        .voxelSize()
        .ifPresent(
            voxel ->
                console.line(
                    "  = %.7g m^2 = %.7g mD",
                    voxel.squareMetres(result.k()), voxel.millidarcy(result.k())));
    if (result.errorEstimate().isPresent()) {
      console.line(
          "  this grid alone gives %.7g, with an estimated error of %.2g%%",
          result.kGrid(), 100 * result.errorEstimate().getAsDouble());
    }
    console.line(
        "  iterations %d, divergence %.1e, digest %s",
        result.iterations(), result.divergence(), result.digest());
  }

  private static void printTensor(
      List<Result> results, String unit, DoubleUnaryOperator convert, Console console) {
    console.line("tensor in %s, a column for each direction of the force:", unit);
    for (Result row : results) {
      StringBuilder line = new StringBuilder("  " + row.axis());
      for (Result column : results) {
        OptionalDouble value = column.component(row.axis());
        line.append(
            value.isPresent()
                ? String.format(Locale.ROOT, " %13.6e", convert.applyAsDouble(value.getAsDouble()))
                : String.format(Locale.ROOT, " %13s", "-"));
      }
      console.line("%s", line);
    }
  }
}
