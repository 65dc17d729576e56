package org.hpcsite.percola;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.stream.Stream;
import org.hpcsite.percola.model.Axis;
import org.hpcsite.percola.model.Boundary;
import org.hpcsite.percola.model.Options;
import org.hpcsite.percola.model.PercolaException;
import org.hpcsite.percola.model.Permeability;
import org.hpcsite.percola.model.Size;
import org.hpcsite.percola.model.Walls;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class VoxelAccuracyTest {
  private static final Options ONE_THREAD = Options.defaults().withThreads(1);

  private static Permeability solve(Size size, Boundary boundary, Geometry.Pores pores) {
    return solve(size, boundary, pores, ONE_THREAD);
  }

  private static Permeability solve(
      Size size, Boundary boundary, Geometry.Pores pores, Options options) {
    return Percola.permeability(Geometry.voxels(size, pores, boundary, Walls.CUBES), options);
  }

  @ParameterizedTest
  @CsvSource({"1, 4", "2, 1", "7, 3", "16, 1", "32, 5"})
  void aSlitHasItsExactDiscreteValue(int width, int depth) {
    int period = width + 3;

    Permeability result =
        solve(new Size(5, period, depth), Boundary.PERIODIC, (x, y, z) -> y < width);

    double expected = (Math.pow(width, 3) + 2 * width) / (12 * period);
    assertThat(result.k()).isCloseTo(expected, withinPercentage(1e-4));
  }

  @Test
  void aDuctConvergesAtSecondOrder() {
    double[] errors = new double[2];
    for (int i = 0; i < 2; i++) {
      int side = 16 << i;
      double k = solve(new Size(6, side, side), Boundary.PERMEAMETER, (x, y, z) -> true).k();
      errors[i] = k / (0.0351442537 * side * side) - 1;
    }

    assertThat(Math.log(errors[0] / errors[1]) / Math.log(2)).isCloseTo(2, within(0.05));
  }

  @Test
  void flowThroughASingleLayerIsThatOfItsPrism() {
    Geometry.Pores pores = (x, y, z) -> (x - 6) * (x - 6) + (y - 5) * (y - 5) > 9;
    Options alongZ = ONE_THREAD.withAxis(Axis.Z);

    double layer = solve(new Size(13, 12, 1), Boundary.PERMEAMETER, pores, alongZ).k();
    double prism = solve(new Size(13, 12, 7), Boundary.PERMEAMETER, pores, alongZ).k();

    assertThat(layer).isCloseTo(prism, withinPercentage(2e-4));
  }

  @ParameterizedTest
  @EnumSource(Walls.class)
  void aPermeameterEqualsTheMirroredSampleInASealedPeriodicBox(Walls walls) {
    Geometry.Pores rock = Rocks.blobs(5, 0.6);
    Geometry.Pores mirrored =
        (x, y, z) -> y < 14 && z < 12 && rock.isPore(Math.min(x, 29 - x), y, z);
    // The mirror image meets an end face's sides, which a permeameter takes to be solid: leave out
    // that difference by making the sample a prism near its ends.
    Geometry.Pores sample = (x, y, z) -> mirrored.isPore(clamp(x < 15 ? x : 29 - x), y, z);

    double k = k(Geometry.voxels(new Size(15, 14, 12), sample, Boundary.PERMEAMETER, walls));
    double periodic = k(Geometry.voxels(new Size(30, 15, 13), sample, Boundary.PERIODIC, walls));

    assertThat(k * 14 * 12).isCloseTo(periodic * 15 * 13, withinPercentage(0.5));
  }

  private static int clamp(int x) {
    return Math.max(3, Math.min(11, x));
  }

  private static double k(Geometry geometry) {
    return Percola.permeability(geometry, ONE_THREAD).k();
  }

  @ParameterizedTest
  @EnumSource(Boundary.class)
  void turningTheSampleWithTheAxisKeepsK(Boundary boundary) {
    Geometry.Pores rock = Rocks.blobs(3, 0.5);
    double alongX = solve(new Size(20, 17, 14), boundary, rock).k();

    double alongY =
        solve(new Size(14, 20, 17), boundary, (x, y, z) -> rock.isPore(y, z, x), along(Axis.Y)).k();
    double alongZ =
        solve(new Size(14, 17, 20), boundary, (x, y, z) -> rock.isPore(z, y, x), along(Axis.Z)).k();

    assertThat(alongX).isPositive();
    assertThat(alongY).isCloseTo(alongX, withinPercentage(2e-4));
    assertThat(alongZ).isCloseTo(alongX, withinPercentage(2e-4));
  }

  private static Options along(Axis axis) {
    return ONE_THREAD.withAxis(axis);
  }

  @ParameterizedTest
  @EnumSource(Boundary.class)
  void isolatedPoresAreDropped(Boundary boundary) {
    Size size = new Size(10, 10, 10);
    Geometry.Pores channel = (x, y, z) -> y < 3 && z < 3;

    Permeability plain = solve(size, boundary, channel);
    Permeability withCave =
        solve(size, boundary, (x, y, z) -> channel.isPore(x, y, z) || (x < 5 && y == 6 && z > 5));

    assertThat(withCave.digest()).isEqualTo(plain.digest());
    assertThat(withCave.porosity()).isCloseTo(0.11, within(1e-12));
    assertThat(withCave.connectedPorosity()).isCloseTo(0.09, within(1e-12));
  }

  @Test
  void aChannelThatMissesItsOwnImageCrossesAPermeameterOnly() {
    Geometry.Pores step = (x, y, z) -> z == 1 && (x == 4 ? y >= 1 && y <= 5 : y == (x < 4 ? 1 : 5));
    Size size = new Size(9, 8, 3);

    assertThat(solve(size, Boundary.PERMEAMETER, step).k()).isPositive();
    assertThat(solve(size, Boundary.PERIODIC, step).k()).isZero();
  }

  @Test
  void poresThatMeetAtCornersOrNoPoresAtAllGiveZeroAndSayWhy() {
    Size size = new Size(8, 8, 8);

    Permeability chequered = solve(size, Boundary.PERMEAMETER, (x, y, z) -> (x + y + z) % 2 == 0);
    Permeability solid = solve(size, Boundary.PERIODIC, (x, y, z) -> false);

    assertThat(List.of(chequered.k(), chequered.connectedPorosity(), solid.k())).containsOnly(0.0);
    assertThat(chequered.warnings()).singleElement().asString().contains("no path", "along x");
    assertThat(solid.warnings()).singleElement().asString().contains("all solid");
  }

  @Test
  void aPeriodicSampleWithNoSolidIsRefused() {
    assertThatThrownBy(() -> solve(new Size(8, 8, 1), Boundary.PERIODIC, (x, y, z) -> true))
        .isInstanceOf(PercolaException.class)
        .hasMessageContaining("unbounded");
  }

  @Test
  void noBoundaryOrWallsIsRefusedAndNotTakenForOneOfThem() {
    Size size = new Size(4, 4, 4);

    assertThatThrownBy(() -> Geometry.voxels(size, (x, y, z) -> true, null, Walls.CUBES))
        .hasMessage("boundary");
    assertThatThrownBy(() -> Geometry.voxels(size, (x, y, z) -> true, Boundary.PERIODIC, null))
        .hasMessage("walls");
  }

  static Stream<Geometry.Pores> contrasts() {
    Geometry.Pores rock = Rocks.blobs(11, 0.2);
    return Stream.of(
        (x, y, z) -> x != 15 || (y == 7 && z == 11),
        (x, y, z) -> (x != 9 || (y == 7 && z == 11)) && (x != 23 || (y == 20 && z == 3)),
        (x, y, z) ->
            rock.isPore(x, y, z)
                || (y == 16 && z == 16)
                || (x - 16) * (x - 16) + (y - 16) * (y - 16) + (z - 16) * (z - 16) < 130);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("contrasts")
  void theToleranceHoldsAtHighContrast(Geometry.Pores pores) {
    Size size = new Size(32, 32, 32);
    for (Boundary boundary : Boundary.values()) {
      double exact = solve(size, boundary, pores, ONE_THREAD.withTolerance(1e-10)).k();
      for (double tolerance : new double[] {1e-3, 1e-6}) {
        double k = solve(size, boundary, pores, ONE_THREAD.withTolerance(tolerance)).k();
        assertThat(k).isCloseTo(exact, within(tolerance * exact));
      }
    }
  }
}
