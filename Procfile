web: apovae app --public --no-browser --host 0.0.0.0 --port $PORT
