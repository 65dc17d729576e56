package org.hpcsite.percola.output;

import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Draws slices of the speed side by side, on one scale, as a PNG. */
public final class Picture {
  private static final int LEAST_SIDE = 512;
  private static final int GAP = 8;

  private static final int BACKGROUND = 0;
  private static final int STILL = 1;
  private static final int SLOWEST = 2;
  private static final int COLOURS = 256;

  // Lightness rises all the way, so the order survives colour blindness and a grey print.
  private static final int[] RAMP = {0x0b0630, 0x55147a, 0xb4345c, 0xf5861a, 0xfdf58a};

  private Picture() {}

  /** Writes the picture, and returns its caption. */
  public static String write(List<SpeedSlice> slices, OutputFile file) {
    int longest = 1;
    double fastest = 0;
    for (SpeedSlice slice : slices) {
      longest = Math.max(longest, Math.max(slice.width(), slice.height()));
      fastest = Math.max(fastest, slice.fastest());
    }
    int zoom = (LEAST_SIDE + longest - 1) / longest;
    int width = slices.stream().mapToInt(slice -> slice.width() * zoom + GAP).sum() - GAP;
    int height = slices.stream().mapToInt(slice -> slice.height() * zoom).max().orElseThrow();
    BufferedImage picture =
        new BufferedImage(width, height, BufferedImage.TYPE_BYTE_INDEXED, palette());
    int left = 0;
    for (SpeedSlice slice : slices) {
      for (int y = 0; y < slice.height() * zoom; y++) {
        for (int x = 0; x < slice.width() * zoom; x++) {
          picture
              .getRaster()
              .setSample(left + x, y, 0, colour(slice.at(x / zoom, y / zoom), fastest));
        }
      }
      left += slice.width() * zoom + GAP;
    }
    // ImageIO would otherwise pass the bytes through a file in /tmp.
    file.commit(
        out -> {
          try (ImageOutputStream buffered = new MemoryCacheImageOutputStream(out)) {
            ImageIO.write(picture, "png", buffered);
          }
        });
    return String.format(
        Locale.ROOT,
        "%s; speed from 0 (dark) to %.3g (yellow), grey where nothing flows",
        slices.stream().map(SpeedSlice::toString).collect(Collectors.joining(", ")),
        fastest);
  }

  // A few throats are far faster than the rest of a rock, which a linear scale would leave dark.
  private static int colour(float speed, double fastest) {
    double share = speed > 0 ? Math.sqrt(speed / fastest) : 0;
    return Float.isNaN(speed) ? STILL : SLOWEST + (int) Math.round(share * (COLOURS - 1 - SLOWEST));
  }

  private static IndexColorModel palette() {
    int[] colours = new int[COLOURS];
    colours[BACKGROUND] = 0xffffff;
    colours[STILL] = 0xb8b8b8;
    for (int i = SLOWEST; i < COLOURS; i++) {
      double place = (double) (i - SLOWEST) / (COLOURS - 1 - SLOWEST) * (RAMP.length - 1);
      int below = Math.min((int) place, RAMP.length - 2);
      for (int shift = 0; shift < 24; shift += 8) {
        int from = RAMP[below] >> shift & 0xff;
        int to = RAMP[below + 1] >> shift & 0xff;
        colours[i] |= (int) Math.round(from + (to - from) * (place - below)) << shift;
      }
    }
    return new IndexColorModel(8, COLOURS, colours, 0, false, -1, DataBuffer.TYPE_BYTE);
  }
}
