package dev.duroc.udf.context;

import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * The local Hadoop file system that loaders and storers get. It writes no checksum files, starts no
 * {@code ls} or {@code chmod} process for each file, and lists folders in sorted order.
 */
final class PlainLocalFileSystem extends LocalFileSystem {
  PlainLocalFileSystem() {
    super(new Raw());
    setWriteChecksum(false);
    setVerifyChecksum(false);
  }

  @Override
  public void initialize(URI uri, Configuration configuration) throws IOException {
    super.initialize(uri, configuration);
    String directory = configuration.get(MRJobConfig.WORKING_DIR, "");
    if (directory.startsWith("file:")) {
      setWorkingDirectory(new Path(directory));
    }
  }

  private static final class Raw extends RawLocalFileSystem {
    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
      FileStatus status = super.getFileStatus(path);
      return new FileStatus(
          status.getLen(),
          status.isDirectory(),
          status.getReplication(),
          status.getBlockSize(),
          status.getModificationTime(),
          status.getPath());
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
      FileStatus[] entries = super.listStatus(path);
      Arrays.sort(entries);
      return entries;
    }

    /** Files keep the permissions that the user's umask gives them. */
    @Override
    public void setPermission(Path path, FsPermission permission) {}
  }
}
