# A module links only the files that it calls, so one that never runs a model carries no kernels.
add_room(api USES registry io runtime analysis scene)
