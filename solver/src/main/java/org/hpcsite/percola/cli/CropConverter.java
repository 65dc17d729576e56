package org.hpcsite.percola.cli;

import org.hpcsite.percola.model.Crop;
import org.hpcsite.percola.model.PercolaException;
import picocli.CommandLine;

/** Reads {@code 0:128,0:128,64:}, with ranges as in Python. With two ranges, all of z is kept. */
final class CropConverter implements CommandLine.ITypeConverter<Crop> {
  @Override
  public Crop convert(String text) {
    String ranges = text.replace(" ", "");
    if (!ranges.matches("\\d{0,9}:\\d{0,9}(,\\d{0,9}:\\d{0,9}){1,2}")) {
      throw new CommandLine.TypeConversionException(
          "expected X0:X1,Y0:Y1,Z0:Z1, such as 0:128,0:128,64:192, but found " + text);
    }
    String[] words = (ranges + ",:").split("[,:]", -1);
    int[] bounds = new int[6];
    for (int i = 0; i < bounds.length; i++) {
      bounds[i] = !words[i].isEmpty() ? Integer.parseInt(words[i]) : i % 2 == 0 ? 0 : Crop.END;
    }
    try {
      return new Crop(bounds[0], bounds[1], bounds[2], bounds[3], bounds[4], bounds[5]);
    } catch (PercolaException e) {
      throw new CommandLine.TypeConversionException(e.getMessage());
    }
  }
}
