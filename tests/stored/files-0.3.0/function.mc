[M2] (sparselife)
#R swap
1 0 0 0 1
2 0 0 0 1
3 0 0 0 2
1 0 0 2 0
2 0 0 4 0
3 0 0 5 0
4 3 6 0 0
#@ @RULE swap
#@ @TREE
#@ num_states=3
#@ num_neighbors=4
#@ num_nodes=5
#@ 1 0 2 1
#@ 2 0 0 0
#@ 3 1 1 1
#@ 4 2 2 2
#@ 5 3 3 3
