package dev.duroc.database;

import dev.duroc.storage.FilePath;

/** Where the rows of a table are, and whose those files are. */
record Place(FilePath path, Owner owner) {
  enum Owner {
    /** There are no files yet. */
    NOBODY,
    DUROC,
    /** The user's, which LOCATION names and Duroc may therefore change. */
    USER_WHO_NAMED_IT,
    USER
  }

  boolean isUsers() {
    return owner == Owner.USER || owner == Owner.USER_WHO_NAMED_IT;
  }
}
