[M2] (sparselife)
#R LifeSuper:T8,8
#Builtin LifeSuper
1 0 0 0 1
2 0 0 0 1
3 0 0 0 2
1 0 0 2 0
2 0 0 4 0
3 0 0 5 0
4 3 6 0 0
