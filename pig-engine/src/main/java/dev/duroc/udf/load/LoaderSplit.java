package dev.duroc.udf.load;

import com.google.common.collect.ImmutableMap;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.value.Bytes;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/**
 * The input of one loader task: Hadoop splits of one class, serialised.
 *
 * @param settings the properties that the loader added to its job while creating the splits
 * @param index the position of this split among the loader's
 * @param files the file of each Hadoop split that has one, as it was listed, by split position
 */
record LoaderSplit(
    String location,
    ImmutableMap<String, String> settings,
    int index,
    String splitClass,
    int count,
    Bytes content,
    ImmutableMap<Integer, InputFile> files)
    implements Serializable {

  static LoaderSplit of(
      String location,
      ImmutableMap<String, String> settings,
      int index,
      List<InputSplit> splits,
      Map<FilePath, InputFile> listing,
      Configuration configuration)
      throws IOException {
    Class<InputSplit> type = asSplitClass(splits.get(0).getClass());
    Serializer<InputSplit> serializer = new SerializationFactory(configuration).getSerializer(type);
    if (serializer == null) {
      throw new IOException("its splits are not Writable");
    }
    DataOutputBuffer buffer = new DataOutputBuffer();
    serializer.open(buffer);
    for (InputSplit split : splits) {
      serializer.serialize(split);
    }
    serializer.close();
    Bytes content = Bytes.copyOf(buffer.getData(), 0, buffer.getLength());
    ImmutableMap.Builder<Integer, InputFile> files = ImmutableMap.builder();
    for (int i = 0; i < splits.size(); i++) {
      if (splits.get(i) instanceof FileSplit split) {
        InputFile file = listing.get(FilePath.of(split.getPath().toUri()));
        if (file != null) {
          files.put(i, file.withBlocksIn(split.getStart(), split.getStart() + 1));
        }
      }
    }
    return new LoaderSplit(
        location, settings, index, type.getName(), splits.size(), content, files.buildOrThrow());
  }

  InputSplit[] splits(Configuration configuration) throws IOException {
    Deserializer<InputSplit> deserializer =
        new SerializationFactory(configuration)
            .getDeserializer(asSplitClass(configuration.getClassByNameOrNull(splitClass)));
    DataInputBuffer buffer = new DataInputBuffer();
    buffer.reset(content.array(), content.length());
    deserializer.open(buffer);
    InputSplit[] splits = new InputSplit[count];
    for (int i = 0; i < count; i++) {
      splits[i] = deserializer.deserialize(null);
    }
    return splits;
  }

  @SuppressWarnings("unchecked")
  private static Class<InputSplit> asSplitClass(Class<?> type) {
    return (Class<InputSplit>) type;
  }
}
