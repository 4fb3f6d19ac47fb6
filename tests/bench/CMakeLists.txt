spar_add_folders(*)
