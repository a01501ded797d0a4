# Makes the Fleet one cluster, whose rooms outlive their Pods: see docs/agones.md.
apiVersion: v1
kind: ConfigMap
metadata:
  name: tickline-cluster
data:
  TICKLINE_CLUSTER: "http://tickline-etcd-0.tickline-etcd:2379,\
    http://tickline-etcd-1.tickline-etcd:2379,\
    http://tickline-etcd-2.tickline-etcd:2379"
---
# Any member's HTTP API, for the backend that follows the results.
apiVersion: v1
kind: Service
metadata:
  name: tickline
spec:
  selector:
    app.kubernetes.io/name: tickline
  sessionAffinity: ClientIP # Each change of member makes the backend read a feed from its start.
  ports:
    - name: http
      port: 7778
---
apiVersion: v1
kind: Service
metadata:
  name: tickline-etcd
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: tickline-etcd
  publishNotReadyAddresses: true # The nodes have to find each other before any is ready.
  ports:
    - name: client
      port: 2379
    - name: peer
      port: 2380
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: tickline-etcd
spec:
  serviceName: tickline-etcd
  replicas: 3
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: tickline-etcd
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tickline-etcd
    spec:
      enableServiceLinks: false
      securityContext:
        runAsUser: 10001
        fsGroup: 10001
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: tickline-etcd
      containers:
        - name: etcd
          image: gcr.io/etcd-development/etcd:v3.5.21
          command:
            - /usr/local/bin/etcd
            - --name=$(POD)
            - --data-dir=/var/lib/etcd/data
            - --listen-client-urls=http://0.0.0.0:2379
            - --listen-peer-urls=http://0.0.0.0:2380
            - --advertise-client-urls=http://$(POD).tickline-etcd:2379
            - --initial-advertise-peer-urls=http://$(POD).tickline-etcd:2380
            - "--initial-cluster=tickline-etcd-0=http://tickline-etcd-0.tickline-etcd:2380,\
              tickline-etcd-1=http://tickline-etcd-1.tickline-etcd:2380,\
              tickline-etcd-2=http://tickline-etcd-2.tickline-etcd:2380"
            - --auto-compaction-retention=1h
          env:
            - name: POD
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
          readinessProbe:
            httpGet:
              path: /health
              port: 2379
          resources:
            requests:
              cpu: 250m
              memory: 256Mi
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
          volumeMounts:
            - name: data
              mountPath: /var/lib/etcd
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 4Gi
---
# This etcd asks for no password, so only its own nodes and the Fleet may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tickline-etcd
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: tickline-etcd
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - key: app.kubernetes.io/name
                operator: In
                values: [tickline, tickline-etcd]
