package dev.duroc.storage.hadoop;

import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.Permissions;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.client.HdfsDataOutputStream;
import org.apache.hadoop.hdfs.client.HdfsDataOutputStream.SyncFlag;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.AccessControlException;

/**
 * The locks that a session holds on HDFS. Each lock is a file that is open for writing: HDFS leases
 * a file to one writer at a time, and ends the lease of a writer that has died.
 */
final class HdfsLeaseLocks {
  private final Map<FilePath, FSDataOutputStream> heldByFolder = new ConcurrentHashMap<>();
  private final Set<FSDataOutputStream> lost = ConcurrentHashMap.newKeySet();

  Optional<Closeable> tryLock(
      DistributedFileSystem hdfs, FilePath folder, Path file, Permissions ofFolder)
      throws IOException {
    FSDataOutputStream lease;
    try {
      lease = open(hdfs, file);
    } catch (FileAlreadyExistsException e) {
      return Optional.empty();
    } catch (RemoteException e) {
      if (e.getClassName().matches(".*\\.(AlreadyBeingCreated|RecoveryInProgress)Exception")) {
        return Optional.empty();
      }
      throw e;
    }
    try {
      share(hdfs, file, ofFolder);
    } catch (IOException e) {
      lease.close();
      throw e;
    }
    heldByFolder.put(folder, lease);
    return Optional.of(
        () -> {
          heldByFolder.remove(folder, lease);
          // If the lease is lost there is nothing to unlock, and every rename since has failed.
          try {
            lease.close();
          } catch (IOException e) {
            if (!lost.remove(lease)) {
              throw e;
            }
          }
        });
  }

  /**
   * Opens a lock file for writing. An erasure-coded file can be appended to only in a new block,
   * and its lease cannot be checked.
   */
  private static FSDataOutputStream open(DistributedFileSystem hdfs, Path file) throws IOException {
    try {
      return hdfs.appendFile(file).newBlock().build();
    } catch (FileNotFoundException e) {
      return hdfs.createFile(file).overwrite(false).replicate().build();
    }
  }

  /**
   * Lets everyone who may write in the folder take the lock. A new file inherits its folder's
   * group.
   */
  private static void share(DistributedFileSystem hdfs, Path file, Permissions ofFolder)
      throws IOException {
    if (ofFolder.sharedWithWriters() != 0) {
      int mode = hdfs.getFileStatus(file).getPermission().toShort();
      int wanted = mode | ofFolder.sharedWithWriters();
      try {
        if (wanted != mode) {
          hdfs.setPermission(file, new FsPermission((short) wanted));
        }
      } catch (AccessControlException e) {
        // The file belongs to another user.
      }
    }
  }

  /**
   * Throws if the lock of a folder that contains {@code target} has been lost. HDFS reassigns the
   * lease of a process that pauses for a minute to the next client that requests it.
   */
  void requireHeld(FilePath target) throws IOException {
    for (Map.Entry<FilePath, FSDataOutputStream> held : heldByFolder.entrySet()) {
      if (target.startsWith(held.getKey())
          && held.getValue() instanceof HdfsDataOutputStream lease) {
        try {
          // The NameNode accepts this call only from the holder of the lease.
          lease.hsync(EnumSet.of(SyncFlag.UPDATE_LENGTH));
        } catch (IOException e) {
          lost.add(lease);
          throw new IOException(
              "this session has lost the lock of `"
                  + held.getKey()
                  + "`, so another may have written there");
        }
      }
    }
  }
}
