package dev.duroc.help;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Duroc's version. */
public final class Version {
  /** The version number from the build, such as {@code 1.2.0}. */
  public static final String NUMBER = read();

  private Version() {}

  private static String read() {
    try {
      return Resources.toString(Resources.getResource(Version.class, "version.txt"), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
