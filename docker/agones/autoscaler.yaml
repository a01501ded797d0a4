apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: tickline
spec:
  fleetName: tickline
  policy:
    type: Counter
    counter:
      key: rooms
      bufferSize: 40 # Free places for rooms: one server's worth.
      minCapacity: 80
      maxCapacity: 8000
