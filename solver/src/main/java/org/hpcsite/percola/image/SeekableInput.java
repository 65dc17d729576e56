package org.hpcsite.percola.image;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import javax.imageio.stream.ImageInputStreamImpl;

/**
 * A buffered file for ImageIO, whose own reads a byte a system call. It reports no length, since
 * TwelveMonkeys takes a file that is packed over 512-fold for a damaged one, and a segmented image
 * can be.
 */
final class SeekableInput extends ImageInputStreamImpl {
  private final FileChannel channel;
  private final ByteBuffer buffer = ByteBuffer.allocate(1 << 13).limit(0);
  private long bufferStart;

  SeekableInput(Path file) throws IOException {
    channel = FileChannel.open(file);
  }

  @Override
  public int read() throws IOException {
    return fill() ? buffer.get((int) (streamPos++ - bufferStart)) & 0xff : -1;
  }

  // ImageInputStreamImpl takes a short read for the end of the file.
  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    int done = 0;
    while (done < length && fill()) {
      int from = (int) (streamPos - bufferStart);
      int count = Math.min(length - done, buffer.limit() - from);
      buffer.get(from, into, offset + done, count);
      streamPos += count;
      done += count;
    }
    return done == 0 && length > 0 ? -1 : done;
  }

  private boolean fill() throws IOException {
    bitOffset = 0;
    if (streamPos < bufferStart || streamPos >= bufferStart + buffer.limit()) {
      bufferStart = streamPos;
      channel.read(buffer.clear(), bufferStart);
      buffer.flip();
    }
    return buffer.limit() > 0;
  }

  @Override
  public void close() throws IOException {
    super.close();
    channel.close();
  }
}
