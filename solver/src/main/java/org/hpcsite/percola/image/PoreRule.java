package org.hpcsite.percola.image;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.hpcsite.percola.model.Image;

/** Which values are pore, and whether that makes sense for the values that an image holds. */
final class PoreRule {
  private final Image image;
  private final double[] labels;
  private final double threshold;

  PoreRule(Image image) {
    this.image = image;
    labels = isAssumed() ? new double[] {0} : image.pore().stream().mapToDouble(v -> v).toArray();
    threshold = image.threshold().orElse(Double.NEGATIVE_INFINITY);
  }

  private boolean isAssumed() {
    return image.pore().isEmpty() && image.threshold().isEmpty();
  }

  boolean isPore(double value) {
    for (double label : labels) {
      // A label typed as 0.1 is not quite that in a file of floats.
      if (value == label || (value == (float) label && label != Math.rint(label))) {
        return true;
      }
    }
    return value < threshold;
  }

  /**
   * Returns the doubts about the rule.
   *
   * @param isBoolean whether the file's values are true and false
   * @throws PercolaException if the rule is ambiguous, or does not split the image
   */
  List<String> judge(Census census, boolean isBoolean) {
    boolean splits = census.pores() > 0 && census.pores() < census.voxels();
    if (isAssumed() && (census.labels() > 2 || (census.labels() == 2 && !splits))) {
      throw Faults.in(
          image.path(),
          "which voxels are pore? It holds %s. Give %s.",
          census,
          census.isGrey()
              ? "--threshold T to make the values below T pore, or --pore VALUE if they are labels"
              : "--pore VALUE, or several as in --pore 0,2");
    }
    if (census.labels() > 1 && !splits) {
      throw Faults.in(
          image.path(),
          "%s voxel is pore if %s: it holds %s. Give another --%s.",
          census.pores() == 0 ? "no" : "every",
          this,
          census,
          labels.length > 0 ? "pore" : "threshold");
    }
    if (isAssumed() && splits && (isBoolean || census.porosity() > 0.5)) {
      return List.of(
          (isBoolean ? "False (0)" : "0")
              + " was taken for pore, and the image holds "
              + census
              + ". Give --pore to confirm that, or to choose the other.");
    }
    if (census.isGrey() && labels.length > 0) {
      return List.of(
          "The image holds " + census + ". If they are grey levels, use --threshold, not --pore.");
    }
    return List.of();
  }

  @Override
  public String toString() {
    return labels.length == 0
        ? "pore is below " + Census.text(threshold)
        : Arrays.stream(labels)
            .mapToObj(Census::text)
            .collect(Collectors.joining(" or ", "pore is ", ""));
  }
}
