package dev.duroc.storage.fs;

/**
 * Who may use a file.
 *
 * @param owner a name on HDFS, and a number on a local disk; so is {@code group}
 * @param mode the nine permission bits
 */
public record Permissions(String owner, String group, int mode) {
  public static final int OWNER_READ_WRITE = 0600;

  private static final int OWNER = 0700;
  private static final int OTHERS = 0007;
  private static final int GROUP_AND_OTHERS_WRITE = 0022;

  /** These permissions, less whatever {@code other} does not give. */
  public Permissions intersect(Permissions other) {
    return new Permissions(owner, group, mode & other.modeForGroup(group));
  }

  /**
   * The mode for a file of some group. Another group than this one gets only what all others do.
   */
  public int modeForGroup(String actual) {
    return actual.equals(group) ? mode : mode & (OWNER | OTHERS | (mode & OTHERS) << 3);
  }

  /** The read and write bits of the classes of user that may write in a folder with this mode. */
  public int sharedWithWriters() {
    int write = mode & GROUP_AND_OTHERS_WRITE;
    return write | write << 1;
  }
}
