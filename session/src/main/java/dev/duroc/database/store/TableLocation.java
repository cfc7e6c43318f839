package dev.duroc.database.store;

import dev.duroc.storage.fs.FilePath;

/** Where a table's rows are stored, and who owns those files. */
public record TableLocation(FilePath path, Owner owner) {
  public enum Owner {
    /** There are no files yet. */
    NOBODY,
    DUROC,
    /** A user's folder named by LOCATION. Duroc adds files to it, but never edits them. */
    USER_FOLDER_AT_LOCATION,
    USER
  }

  public boolean isUserOwned() {
    return owner == Owner.USER || owner == Owner.USER_FOLDER_AT_LOCATION;
  }
}
