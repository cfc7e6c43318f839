package dev.duroc.database;

import dev.duroc.storage.fs.FilePath;

/** Where the rows of a table are, and who wrote those files. */
record TableLocation(FilePath path, Owner owner) {
  enum Owner {
    /** There are no files yet. */
    NOBODY,
    DUROC,
    /** A folder of the user's that LOCATION names. Duroc adds files to it, and edits none. */
    USER_FOLDER_AT_LOCATION,
    USER
  }

  boolean isUsers() {
    return owner == Owner.USER || owner == Owner.USER_FOLDER_AT_LOCATION;
  }
}
