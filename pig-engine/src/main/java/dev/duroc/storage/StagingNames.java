package dev.duroc.storage;

import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.FileStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The hidden names under which output is staged. Each identifies the process that created it, so
 * that a later process can delete what a killed process left behind. Age alone does not prove that
 * output is abandoned.
 */
public final class StagingNames {
  private static final String PREFIX = ".duroc-";

  /** The namespace id, the process id, and a random number. */
  private static final Pattern NAME =
      Pattern.compile(Pattern.quote(PREFIX) + "\\p{XDigit}{24}(\\p{XDigit}{8})\\p{XDigit}{16}");

  private static final HexFormat HEX = HexFormat.of();
  private static final long PROCESS = ProcessHandle.current().pid();
  private static final String NAMESPACE_ID = namespaceId();

  private StagingNames() {}

  /** Returns an id that two processes share only if each can see whether the other is alive. */
  private static String namespaceId() {
    try {
      if (Files.readSymbolicLink(Path.of("/proc/self")).toString().equals(Long.toString(PROCESS))) {
        String boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).replace("-", "");
        String view =
            Files.readSymbolicLink(Path.of("/proc/self/ns/pid")) + System.getProperty("user.name");
        return boot.substring(0, 16) + HEX.toHexDigits(view.hashCode());
      }
    } catch (IOException e) {
      // Only Linux provides this information, so elsewhere each process gets a unique id.
    }
    return random() + random().substring(0, 8);
  }

  private static String random() {
    return HEX.toHexDigits(ThreadLocalRandom.current().nextLong());
  }

  public static FilePath newIn(FilePath directory) {
    return directory.child(PREFIX + NAMESPACE_ID + HEX.toHexDigits((int) PROCESS) + random());
  }

  public static boolean isStagingPath(FilePath path) {
    return path.name().matches(Pattern.quote(PREFIX) + "\\p{XDigit}+");
  }

  static void deleteAbandoned(FileStore store, FilePath directory) {
    try {
      for (FilePath path : store.childrenStartingWith(directory, PREFIX + NAMESPACE_ID)) {
        Matcher name = NAME.matcher(path.name());
        if (name.matches() && ProcessHandle.of(HexFormat.fromHexDigits(name.group(1))).isEmpty()) {
          store.delete(path);
        }
      }
    } catch (IOException e) {
      // Abandoned files harm no reader, and must not fail the current output.
    }
  }
}
