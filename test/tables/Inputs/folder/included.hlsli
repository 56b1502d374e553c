static int from_folder;
