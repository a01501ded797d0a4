# Needs Agones 1.59 or later, and the Secret "tickline": see docs/agones.md.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: tickline
spec:
  replicas: 2
  scheduling: Packed
  strategy:
    type: RollingUpdate
  # Marks the allocated servers that a rollout or a scale-down leaves over. They then drain.
  allocationOverflow:
    labels:
      tickline/outdated: "true"
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: UDP
        - name: web
          portPolicy: Dynamic
          containerPort: 7780
          protocol: TCP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      eviction:
        safe: Always # A drain takes less than the ten minutes that this promises.
      counters:
        rooms:
          count: 0
          capacity: 40 # Rooms of 16 for one core, with headroom.
      template:
        metadata:
          labels:
            app.kubernetes.io/name: tickline # For a Service, a NetworkPolicy or Prometheus.
        spec:
          terminationGracePeriodSeconds: 600
          securityContext:
            fsGroup: 10001
          containers:
            - name: tickline
              image: registry.example.org/tickline:0.1.0
              args: [serve, --web, --agones, --agones-drain-seconds, "540", --log-format, json]
              envFrom:
                - secretRef:
                    name: tickline
                - configMapRef:
                    name: tickline-cluster # From cluster.yaml.
                    optional: true
              # Takes a server that drains, or cannot journal, out of a Service.
              readinessProbe:
                httpGet:
                  path: /readyz
                  port: 7778
                periodSeconds: 2
                failureThreshold: 1
              resources:
                requests:
                  cpu: "1"
                  memory: 512Mi
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
              volumeMounts:
                - name: data
                  mountPath: /var/lib/tickline
          volumes:
            - name: data
              emptyDir: {}
