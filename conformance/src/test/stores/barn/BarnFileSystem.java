package barn;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/**
 * Local files as {@code barn:}, a file system that notes each rename and can be told to fail one.
 */
public class BarnFileSystem extends RawLocalFileSystem {
  @Override
  public URI getUri() {
    return URI.create("barn:///");
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    FileStatus local = super.getFileStatus(path);
    return new FileStatus(local.getLen(), local.isDirectory(), 1, 1 << 20, 0, path);
  }

  @Override
  public FileStatus getFileLinkStatus(Path path) throws IOException {
    return getFileStatus(path);
  }

  @Override
  public boolean rename(Path source, Path target) throws IOException {
    Files.writeString(
        java.nio.file.Path.of(getConf().get("fs.barn.journal")),
        target.getName() + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
    return !target.getName().equals(getConf().get("fs.barn.fails")) && super.rename(source, target);
  }
}
