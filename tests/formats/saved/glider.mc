[M2] (sparselife)
#R B3/S23
#G 12
#N Glider
#O Richard K. Guy
#C Moves diagonally.
#C "two\nlines"
$$$$......*$.......*$.....***$
4 0 0 1 0
