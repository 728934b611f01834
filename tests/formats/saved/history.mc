[M2] (sparselife)
#R LifeHistory
1 0 0 6 0
1 0 5 4 0
2 0 1 2 0
1 0 3 2 0
1 0 1 0 0
2 0 4 5 0
3 0 3 6 0
4 0 7 0 0
