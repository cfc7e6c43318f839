import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.pig.PigRunner;
import org.apache.pig.tools.pigstats.PigStats;

/**
 * Runs the script.pig of each folder that is named on Apache Pig, and leaves beside it pig.out, or
 * pig.error if it fails. Each is copied into the working directory, which must start empty. A
 * script that does not finish is the last one run, since nothing else stops it.
 */
public class RunOnPig {
  public static void main(String[] folders) throws Exception {
    if (!entries(Path.of(".")).isEmpty()) {
      throw new IllegalStateException("the working directory is not empty");
    }
    for (String folder : folders) {
      run(Path.of(folder));
    }
    // Pig leaves threads behind.
    System.exit(0);
  }

  private static void run(Path folder) throws Exception {
    for (Path file : entries(folder)) {
      Files.copy(file, file.getFileName());
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setOut(new PrintStream(out, true, UTF_8));
    System.setErr(new PrintStream(log, true, UTF_8));
    String[] flags = {"-d", "WARN", "-l", "pig.log", "-x", "local", "script.pig"};
    // Pig keeps a script's state in thread locals, so each script gets a new thread.
    FutureTask<PigStats> task = new FutureTask<>(() -> PigRunner.run(flags, null));
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    PigStats stats;
    try {
      stats = task.get(1, TimeUnit.MINUTES);
    } catch (TimeoutException e) {
      Files.writeString(folder.resolve("pig.error"), "still running after a minute\n");
      Runtime.getRuntime().halt(0);
      return;
    }
    if (stats.getReturnCode() == 0) {
      Files.write(folder.resolve("pig.out"), out.toByteArray());
    } else {
      String reason = stats.getErrorMessage() + "\n" + log.toString(UTF_8);
      Files.writeString(folder.resolve("pig.error"), reason);
    }
    entries(Path.of(".")).forEach(entry -> FileUtil.fullyDelete(entry.toFile()));
  }

  private static List<Path> entries(Path folder) throws IOException {
    try (var entries = Files.list(folder)) {
      return entries.toList();
    }
  }

  /** Local files without permissions, for each of which Hadoop would start a process. */
  public static class Disk extends LocalFileSystem {
    public Disk() {
      super(
          new RawLocalFileSystem() {
            @Override
            public void setPermission(org.apache.hadoop.fs.Path path, FsPermission permission) {}

            @Override
            public FileStatus getFileStatus(org.apache.hadoop.fs.Path path) throws IOException {
              FileStatus s = super.getFileStatus(path);
              String user = System.getProperty("user.name");
              return new FileStatus(
                  s.getLen(),
                  s.isDirectory(),
                  1,
                  s.getBlockSize(),
                  s.getModificationTime(),
                  0,
                  new FsPermission((short) 0700),
                  user,
                  user,
                  s.getPath());
            }
          });
    }
  }
}
